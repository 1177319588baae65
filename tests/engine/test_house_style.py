import pytest

from playground import Dataset, PlaygroundError
from playground.engine.house_style import HouseStyle, Lettering


@pytest.mark.parametrize(
    ("own", "wanted", "text", "lettered"),
    [
        ("θ", "β", "θ = Σβᵢφ(xᵢ)", "β = Σθᵢφ(xᵢ)"),
        ("w", "θ", "We walk with ‖w‖, w₁ and wᵀx, now.", "We walk with ‖θ‖, θ₁ and θᵀx, now."),
        ("θ", "w", r"θ₁ and $\theta^T x + \theta_0$", r"w₁ and ${w}^T x + {w}_0$"),
        ("θ", "θ", "θ and w", "θ and w"),
        ("θ", "β", "θ against angle θ (rad)", "β against angle θ (rad)"),
    ],
)
def test_letters_change_places_and_the_users_names_stay(own, wanted, text, lettered):
    assert Lettering(own, wanted, Dataset(axes=("angle θ (rad)", "y"))).markup(text) == lettered


@pytest.mark.parametrize(
    "given",
    [{"colours": "red"}, {"colours": ["red"]}, {"pens": ["#000"] * 4}, {"letter": "q"}, {"limits": (1, 0, 0, 1)}],
)
def test_a_bad_style_is_refused(given):
    with pytest.raises(PlaygroundError):
        HouseStyle(**given)
