"""Other programs' formats that the playground does not read, each with a line that turns it into CSV."""

from playground.core.errors import FileProblem

_PANDAS = "In Python: pandas.read_{}(FILE).to_csv('data.csv')"
_R = 'In R: write.csv({}, "data.csv")'
_FORMATS: dict[str, tuple[tuple[bytes, ...], tuple[str, ...], str]] = {
    "an R object": ((b"X\n\0\0\0",), (".rds",), _R.format("readRDS(FILE)")),
    "an R workspace": ((b"RDX", b"RDA2", b"RDA3"), (".rda", ".rdata"), _R.format("get(load(FILE)[1])")),
    "an SPSS file": ((b"$FL2", b"$FL3"), (".sav", ".zsav"), _R.format("haven::read_sav(FILE)")),
    "a Stata file": ((b"<stata_dta>", b"r\2\1\0", b"q\2\1\0", b"s\2\1\0"), (".dta",), _PANDAS.format("stata")),
    "a SAS file": ((b"\0" * 12 + b"\xc2\xea", b"HEADER RECORD*******"), (".sas7bdat",), _PANDAS.format("sas")),
    "a Parquet file": ((b"PAR1",), (), _PANDAS.format("parquet")),
    "a Feather file": ((b"ARROW1", b"FEA1"), (), _PANDAS.format("feather")),
    "an HDF5 file": ((b"\x89HDF",), (), _PANDAS.format("hdf")),
}
"""The signatures of each, its suffixes where it has other forms too, and the remedy."""


def refuse_if_foreign(source: str, content: bytes) -> None:
    is_binary = b"\0" in content[:2000] or content.startswith((b"BZh", b"\xfd7zXZ"))
    for name, (signatures, suffixes, remedy) in _FORMATS.items():
        if is_binary and (content.startswith(signatures) or source.lower().endswith(suffixes)):
            raise FileProblem(f"“{source}” is {name}, which must first be saved as CSV. {remedy}")
