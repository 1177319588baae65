from playground.plotting import shortened


def test_only_a_name_that_is_too_long_is_cut():
    assert [shortened(name, 6) for name in ("Gentoo", "Chinstrap")] == ["Gentoo", "Chins…"]
