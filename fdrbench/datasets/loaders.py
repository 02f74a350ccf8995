"""From publishers' files to two tables with the same columns, one row for each `id`, and values with their errors."""

import tomllib
import warnings
from importlib.resources import files
from pathlib import Path
from zipfile import ZipFile

import pandas as pd

BothFiles = tuple[pd.DataFrame, pd.DataFrame]
_CODES = tomllib.loads(files(__package__).joinpath("codes.toml").read_text(encoding="utf-8"))


def abt_buy(archive: Path) -> BothFiles:
    a, b = _leipzig(archive, "Abt.csv", "Buy.csv", "abt_buy_perfectMapping.csv")
    a, b = (file.assign(title=file["name"], brand=file["name"].str.split().str[0]) for file in (a, b))
    return _cut(a, b, "title brand description price")


def artists(moma: Path, gallery: Path) -> BothFiles:
    a = pd.read_csv(moma).rename(columns={"ULAN": "id", "DisplayName": "name", "Nationality": "nationality"})
    a = a.assign(birth_year=a["BeginDate"].where(a["BeginDate"] > 0), death_year=a["EndDate"].where(a["EndDate"] > 0))
    names = {"ulanid": "id", "forwarddisplayname": "name", "beginyear": "birth_year", "endyear": "death_year"}
    b = pd.read_csv(gallery).rename(columns=names).query("constituenttype == 'individual'")
    b["id"] = pd.to_numeric(b["id"], errors="coerce")
    a, b = (f.assign(first_name=f["name"].str.split().str[0], last_name=f["name"].str.split().str[-1]) for f in (a, b))
    return _cut(a, b, "name first_name last_name birth_year death_year nationality")


def baseball(lahman: Path, retrosheet: Path) -> BothFiles:
    """`birth_state` is missing outside the US."""
    names = {"retroID": "id", "nameFirst": "first_name", "nameGiven": "given_names", "nameLast": "last_name"}
    names |= {f"birth{part}": f"birth_{part.lower()}" for part in ("Year", "Month", "Day", "City")}
    a = pd.read_csv(lahman).rename(columns=names)
    a["birth_state"] = a["birthState"].where(a["birthCountry"] == "USA")
    names = {"playerid": "id", "nickname": "first_name", "first": "given_names", "last": "last_name"}
    b = pd.read_csv(retrosheet, dtype=str).rename(columns=str.lower).rename(columns=names)
    born = b["birthdate"].str.extract(r"^(?:(\d\d?)?\D+?(\d\d?)?\D+)??\D*(\d{4})").astype(float)
    b = b.assign(birth_month=born[0], birth_day=born[1], birth_year=born[2], birth_city=b["birth.city"])
    b = b.assign(birth_state=b["birth.state"].map(_CODES["states"]), height=_inches(b["height"]))
    b["weight"] = pd.to_numeric(b["weight"], errors="coerce")
    born = "birth_year birth_month birth_day birth_city birth_state"
    return _cut(a, b, f"first_name given_names last_name {born} bats throws height weight")


def congress(legislators: Path, voteview: Path) -> BothFiles:
    """State, party and chamber are those of the last term."""
    a = pd.read_csv(legislators)
    a = a.assign(birth_year=pd.to_numeric(a["birthday"].str[:4]), chamber=a["type"])
    b = pd.read_json(voteview).sort_values("congress", ascending=False, kind="stable")
    b = b.join(_last_first(b["bioname"])).assign(
        birth_year=b["born"],
        state=b["state_abbrev"],
        party=b["party_code"].map({int(code): party for code, party in _CODES["parties"].items()}),
        chamber=b["chamber"].map({"House": "rep", "Senate": "sen"}),
    )
    a, b = (
        f.assign(id=f["bioguide_id"], first_name=f["first_name"].str.upper(), last_name=f["last_name"].str.upper())
        for f in (a, b.dropna(subset="chamber"))
    )
    return _cut(a, b, "first_name last_name birth_year state party chamber")


def dblp_acm(archive: Path) -> BothFiles:
    a, b = _leipzig(archive, "DBLP2.csv", "ACM.csv", "DBLP-ACM_perfectMapping.csv")
    return _cut(a.astype({"year": int}), b.astype({"year": int}), "title authors venue year")


def febrl(*paths: Path) -> BothFiles:
    a, b = (pd.read_csv(path, dtype=str, skipinitialspace=True) for path in paths)
    a, b = (file.assign(id=file["rec_id"].str.extract(r"(\d+)", expand=False).astype(int)) for file in (a, b))
    return _cut(a, b, " ".join(a.columns[1:-1]))


def fec(*paths: Path) -> BothFiles:
    """B has the row of 2020 for those who ran in both of its years.

    Someone who registers afresh gets a new id, so ids that share a first name, surname and state are left out.
    """
    names = {"cand_id": "id", "cand_pty_affiliation": "party", "cand_office": "office", "cand_city": "city"}
    years = []
    for year, path in zip((2020, 2016, 2012), reversed(paths), strict=True):
        file = _read_rda(path, [*names, "cand_name", "cand_st", "cand_office_st"]).rename(columns=names)
        state = file["cand_st"].fillna(file["cand_office_st"])
        years.append(file.join(_last_first(file["cand_name"])).assign(year=year, state=state))
    rows = pd.concat(years, ignore_index=True)
    shared = rows.groupby(["first_name", "last_name", "state"])["id"].transform("nunique") > 1
    rows = rows[~rows["id"].isin(rows.loc[shared, "id"])]
    in_a = rows["year"] == 2016
    return _cut(rows[in_a], rows[~in_a], "first_name last_name party office city state")


def fide(earlier: Path, later: Path) -> BothFiles:
    def read(path: Path, *spans: tuple[int, int]) -> pd.DataFrame:
        columns = ["id", "name", "title", "country", "rating", "born", "flag"]
        file = pd.read_fwf(path, colspecs=spans, names=columns, skiprows=1, encoding="latin-1").dropna(subset="name")
        born = file["born"].str.extract(r"^(\d\d)?[. ]*?(\d\d)?[. ]*(?:19)?(\d\d)$")
        return file.join(_last_first(file["name"])).assign(
            id=file["id"].astype(int),
            birth_date="19" + born[2] + "-" + born[1] + "-" + born[0],
            birth_year=1900 + pd.to_numeric(born[2]),
            sex=file["flag"].str.contains("w", na=False).map({True: "F", False: "M"}),
        )

    a = read(earlier, (0, 11), (12, 45), (45, 51), (51, 54), (58, 65), (71, 81), (82, 85))
    b = read(later, (0, 9), (10, 43), (43, 48), (48, 51), (52, 58), (64, 72), (73, 78))
    return _cut(a, b, "first_name last_name birth_date birth_year sex country title rating")


def fifa(*paths: Path) -> BothFiles:
    names = {"player_id": "id", "birthdate": "birth_date", "preferred_foot": "foot"}
    a, b = (pd.read_csv(path).rename(columns=names) for path in paths)
    a, b = (f.join(_first_last(f["name"])).assign(birth_year=pd.to_numeric(f["birth_date"].str[:4])) for f in (a, b))
    return _cut(a, b, "first_name last_name birth_date birth_year nationality height weight foot")


def gss(*paths: Path) -> BothFiles:
    names = {"cohort": "birth_year", "reg16": "region_at_16", "educ": "school_years", "sibs": "siblings"}
    names |= {"childs": "children", "relig": "religion"}
    same = ["zodiac", "sex", "race", "region", "marital"]
    panels = []
    for year, path in zip((2006, 2008, 2010), paths, strict=True):
        panel = _read_rda(path, ["firstid", "wave", *names, *same]).rename(columns=names)
        panels.append(panel.assign(id=f"{year}-" + panel["firstid"], panel=year))
    rows = pd.concat(panels).dropna(subset="sex")  # Those who left the panel have an empty row.
    rows["children"] = rows["children"].replace("Eight or more", "8")
    rows = rows.astype(dict.fromkeys(["birth_year", "school_years", "siblings", "children"], float))
    return _cut(rows[rows["wave"] == 1], rows[rows["wave"] == 3], " ".join(["panel", *names.values(), *same]))


def historical(path: Path) -> BothFiles:
    rows = pd.read_parquet(path).rename(columns={"cluster": "id"}).sample(frac=1, random_state=0)
    turn = rows.groupby("id").cumcount()
    return _cut(rows[turn == 0], rows[turn == 1], "first_name surname dob birth_place postcode_fake gender occupation")


def nba(league: Path, reference: Path, crosswalk: Path) -> BothFiles:
    ids = pd.read_csv(crosswalk, encoding="latin-1").dropna(subset=["NBAID", "BBRefID"])
    a = pd.read_csv(league).rename(columns=str.lower)
    a = a.assign(
        **_first_last(a["display_first_last"]),
        id=a["player_id"].map(dict(zip(ids["NBAID"], ids["BBRefID"], strict=True))),
        birth_date=a["birthdate"].str[:10],
        height=_inches(a["height"]),
        position=a["position"].str.extract(r"([CFG])", expand=False),
        first_season=a["from_year"],
    )
    b = pd.read_csv(reference)
    b = b.join(_first_last(b["player"])).assign(
        id=b["player_id"].where(b["player_id"].isin(ids["BBRefID"])),
        height=b["ht_in_in"],
        weight=b["wt"],
        position=b["pos"].str[0],
        first_season=b["from"] - 1,  # Basketball Reference names a season by the year in which it ends.
    )
    a, b = (file.assign(birth_year=pd.to_numeric(file["birth_date"].str[:4])) for file in (a, b))
    return _cut(a, b, "first_name last_name birth_date birth_year height weight position first_season")


def nfl(reference: Path, espn: Path) -> BothFiles:
    """The id is the year and the pick. The two sites number ten picks of 2007 differently, so those are left out."""

    def picks(file: pd.DataFrame) -> pd.DataFrame:
        file = file.join(_first_last(file["player"])).assign(
            id=file["year"] * 1000 + file["pick"].astype(int),
            position=file["pos"].replace(_CODES["nfl_positions"]),
            team=file["team"].replace(_CODES["nfl_teams"]),
        )
        return file[~file["id"].between(2007_185, 2007_194)]

    a = pd.read_csv(reference)
    a["college"] = a["college"].str.replace(r" St\.$", " State", regex=True)
    names = {"draft_year": "year", "overall": "pick", "player_name": "player", "pos_abbr": "pos"}
    names |= {"school": "college", "team_abbr": "team"}
    b = pd.read_csv(espn, usecols=list(names)).rename(columns=names).dropna(subset="pick")
    return _cut(picks(a), picks(b), "first_name last_name college position team year")


def nls(path: Path) -> BothFiles:
    names = {"birth_yr": "birth_year", "grade": "school_years", "msp": "married", "not_smsa": "rural"}
    names |= {"c_city": "central_city", "ind_code": "industry", "occ_code": "occupation"}
    same = ["race", "south", "hours"]
    rows = _read_rda(path, ["idcode", "year", *names, *same]).rename(columns={"idcode": "id", **names})
    rows["birth_year"] += 1900
    return _cut(rows[rows["year"] == 85], rows[rows["year"] == 88], " ".join([*names.values(), *same]))


def soep(path: Path) -> BothFiles:
    """`income` is the household's, in thousands of marks."""
    names = {"educ": "school_years", "outwork": "out_of_work", "self": "self_employed", "hhninc": "income"}
    rows = _read_rda(path, ["id", "year", "age", "female", "married", "kids", *names]).rename(columns=names)
    rows["birth_year"] = rows["year"] - rows["age"]
    a, b = (rows[rows["year"] == year] for year in (1984, 1988))
    return _cut(a, b, "birth_year female married kids school_years out_of_work self_employed income")


def transactions(*paths: Path) -> BothFiles:
    a, b = (pd.read_parquet(path).rename(columns={"ground_truth": "id"}) for path in paths)
    return _cut(a, b, "memo transaction_date amount")


def union_army(service: Path, census: Path) -> BothFiles:
    """The soldiers' relatives in the census have no id, and are left out."""
    a, b = pd.read_csv(service), pd.read_csv(census).dropna(subset="label_true")
    a["birth_year"] = a["enlistment_year"] - a["enlistment_age"]
    b["birth_year"] = pd.to_numeric(b["birth_year"], errors="coerce")
    b["birth_month"] = pd.to_numeric(b["birth_month"].replace(_CODES["months"]), errors="coerce")
    a, b = (f.assign(id=f["label_true"].astype("int64"), middle_initial=f["middle_name"].str[0]) for f in (a, b))
    return _cut(a, b, "first_name middle_initial last_name birth_year birth_month birth_place")


def _cut(a: pd.DataFrame, b: pd.DataFrame, columns: str) -> BothFiles:
    """Both files cut to `columns` and to the first row of each id."""
    a, b = (file.dropna(subset="id").drop_duplicates("id")[["id", *columns.split()]] for file in (a, b))
    return a.reset_index(drop=True), b.reset_index(drop=True)


def _leipzig(archive: Path, *names: str) -> BothFiles:
    """A record of B takes the id of its partner. One that has several partners, or shares one, takes the first."""
    with ZipFile(archive) as folder:
        a, b, pairs = (pd.read_csv(folder.open(name), encoding="latin-1", dtype=str) for name in names)
    partner = pairs.drop_duplicates(pairs.columns[1]).set_index(pairs.columns[1]).iloc[:, 0]
    return a, b.assign(id=b["id"].map(partner).fillna("b" + b["id"]))


def _read_rda(path: Path, columns: list[str]) -> pd.DataFrame:
    """Some columns of the one table in an R data file, as plain numbers and text."""
    import rdata

    with warnings.catch_warnings(action="ignore"):  # It warns of every R class that pandas lacks.
        [table] = rdata.read_rda(path, default_encoding="utf-8").values()
    plain = {name: table[name].astype(float if table[name].dtype.kind in "iuf" else object) for name in columns}
    return pd.DataFrame(plain).where(table[columns].notna()).reset_index(drop=True)


def _last_first(names: pd.Series) -> pd.DataFrame:
    """The surname and the first given name of "Last, First Middle"."""
    return names.str.extract(r"^(?P<last_name>[^,]+)(?:,\s*(?P<first_name>[^\s,]+))?")


def _first_last(names: pd.Series) -> pd.DataFrame:
    """The first word of "First Last", and the rest."""
    return names.str.extract(r"^(?P<first_name>\S+)(?:\s+(?P<last_name>.+))?")


def _inches(heights: pd.Series) -> pd.Series:
    return heights.str.extract(r"(\d)-(\d+)").astype(float) @ [12, 1]
