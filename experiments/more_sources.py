"""More labelled pairs of files about real people, read from the folder that FDRBENCH_MORE_DATA names.

Each loader returns two frames with the same columns, one row per person. `id` is the truth. The raw files go in a
subfolder with the loader's name, under their own file names. The .rda files need R.
"""

import io
import os
import subprocess
from pathlib import Path

import pandas as pd

MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"]
# Voteview's codes for the larger parties, in the words of congress-legislators.
PARTIES = {
    1: "Federalist",
    13: "Republican",
    22: "Adams",
    26: "Anti Masonic",
    29: "Whig",
    100: "Democrat",
    200: "Republican",
    310: "American",
    328: "Independent",
    340: "Populist",
    555: "Jackson",
    1275: "Anti Jacksonian",
}
# Pro Football Reference's and ESPN's codes, where they differ.
NFL_TEAMS = {
    "GNB": "GB",
    "KAN": "KC",
    "NOR": "NO",
    "NWE": "NE",
    "SFO": "SF",
    "TAM": "TB",
    "WAS": "WSH",
    "SDG": "LAC",
    "SD": "LAC",
    "STL": "LAR",
    "OAK": "LV",
}
NFL_POSITIONS = {
    "OT": "T",
    "OG": "G",
    "PK": "K",
    "NT": "DT",
    "ILB": "LB",
    "OLB": "LB",
    "CB": "DB",
    "S": "DB",
    "FS": "DB",
    "SS": "DB",
}


def path(name):
    return Path(os.environ["FDRBENCH_MORE_DATA"]) / name


def read_rda(name, columns):
    """The given columns of the one data frame in an R data file."""
    script = "a <- commandArgs(TRUE); write.csv(as.data.frame(get(load(a[1])))[a[-1]], row.names = FALSE)"
    done = subprocess.run(["Rscript", "-e", script, path(name), *columns], stdout=subprocess.PIPE, check=True)
    return pd.read_csv(io.BytesIO(done.stdout))


def people(a, b, columns):
    """Both files cut to `columns` and to the first row of each id."""
    return tuple(
        file.dropna(subset="id").drop_duplicates("id")[["id", *columns.split()]].reset_index(drop=True)
        for file in (a, b)
    )


def last_first(names):
    """The surname and the first given name of "Last, First Middle"."""
    return names.str.extract(r"^(?P<last_name>[^,]+)(?:,\s*(?P<first_name>[^\s,]+))?")


def first_last(names):
    """The first word of "First Last", and the rest."""
    return names.str.extract(r"^(?P<first_name>\S+)(?:\s+(?P<last_name>.+))?")


def union_army():
    """Union Army soldiers in their service records of the 1860s (A) and in the US census of 1900 (B).

    The Early Indicators project (Fogel et al., NBER) transcribed both and linked them by hand. Bai, Binette and Reiter
    made this extract. The soldiers' relatives in the census have no id and are left out. A's birth year is the year
    of enlistment less the age then.

    NickCrews/mismo (pull request 25) at 64af39022cdb9a5fafb1998a9b02662b9a45e700:
    mismo/_data/_datasets/union_army/MSR.csv and CEN.csv.
    Terms: the repository is LGPL-3.0, and states none for the data.
    """
    a, b = (pd.read_csv(path(f"union_army/{name}.csv")) for name in ("MSR", "CEN"))
    a["birth_year"] = a["enlistment_year"] - a["enlistment_age"]
    b["birth_year"] = pd.to_numeric(b["birth_year"], errors="coerce")
    months = b["birth_month"].replace({month: str(number) for number, month in enumerate(MONTHS, 1)})
    b["birth_month"] = pd.to_numeric(months, errors="coerce")
    b = b.dropna(subset="label_true")
    a, b = (f.assign(id=f["label_true"].astype("int64"), middle_initial=f["middle_name"].str[0]) for f in (a, b))
    return people(a, b, "first_name middle_initial last_name birth_year birth_month birth_place")


def gss():
    """Respondents of NORC's General Social Survey panels of 2006, 2008 and 2010, at entry (A) and four years on (B).

    kjhealy/gssr at 827d7f0b305ef8a61e312621af1919276d915f86: data/gss_panel06_long.rda, gss_panel08_long.rda and
    gss_panel10_long.rda.
    Terms: NORC's public-use data, in Kieran Healy's MIT-licensed package.
    """
    names = {
        "cohort": "birth_year",
        "zodiac": "zodiac",
        "sex": "sex",
        "race": "race",
        "region": "region",
        "reg16": "region_at_16",
        "educ": "school_years",
        "sibs": "siblings",
        "childs": "children",
        "marital": "marital",
        "relig": "religion",
    }
    panels = []
    for year in ("06", "08", "10"):
        panel = read_rda(f"gss/gss_panel{year}_long.rda", ["firstid", "wave", *names]).rename(columns=names)
        panels.append(panel.assign(id=year + "-" + panel["firstid"].astype(str), panel=2000 + int(year)))
    rows = pd.concat(panels).dropna(subset="sex")  # Those who left the panel have an empty row.
    rows["children"] = pd.to_numeric(rows["children"].replace("Eight or more", "8"))
    return people(rows[rows["wave"] == 1], rows[rows["wave"] == 3], " ".join(["panel", *names.values()]))


def soep():
    """Adults in DIW Berlin's German Socio-Economic Panel, in 1984 (A) and 1988 (B).

    This is the extract of Riphahn, Wambach and Million, as Joseph Hilbe's COUNT package has it. `income` is the
    household's, in thousands of marks.

    cran/COUNT at b020ae0270422d61edd719fcf72613a0a57f27d5: data/rwm5yr.rda.
    Terms: GPL-2.
    """
    columns = ["id", "year", "age", "female", "married", "kids", "educ", "outwork", "self", "hhninc"]
    names = {"educ": "school_years", "outwork": "out_of_work", "self": "self_employed", "hhninc": "income"}
    rows = read_rda("soep/rwm5yr.rda", columns).rename(columns=names)
    rows["birth_year"] = rows["year"] - rows["age"]
    a, b = (rows[rows["year"] == year] for year in (1984, 1988))
    return people(a, b, "birth_year female married kids school_years out_of_work self_employed income")


def nba():
    """Basketball players at NBA.com in 2019 (A) and at Basketball Reference in 2026 (B), if a crosswalk pairs them.

    A: UCB-INFO-PYTHON/NBA_Data_Analysis at c1b7344038f3a5331941e8d76d0ace284452f39c: common_player_info.csv.
    B: sumitrodatta/bball-reference-datasets at 2d866872591f7d2a07ee8027c5ca0543517e162f: Data/Player Career Info.csv.
    Truth, matched on name and birth date and then by hand: djblechn-su/nba-player-team-ids at
    8e831ee574060db2fee95933f978d7b047793b7a: NBA_Player_IDs.csv.
    Terms: none stated. All three are third parties' copies from the two sites.
    """
    ids = pd.read_csv(path("nba/NBA_Player_IDs.csv"), encoding="latin-1").dropna(subset=["NBAID", "BBRefID"])
    a = pd.read_csv(path("nba/common_player_info.csv")).rename(columns=str.lower)
    a = a.assign(
        **first_last(a["display_first_last"]),
        id=a["player_id"].map(dict(zip(ids["NBAID"], ids["BBRefID"], strict=True))),
        birth_date=a["birthdate"].str[:10],
        height=a["height"].str.extract(r"(\d)-(\d+)").astype(float) @ [12, 1],
        position=a["position"].str.extract(r"([CFG])", expand=False),
        first_season=a["from_year"],
    )
    b = pd.read_csv(path("nba/Player Career Info.csv"))
    b = b.join(first_last(b["player"])).assign(
        id=b["player_id"].where(b["player_id"].isin(ids["BBRefID"])),
        height=b["ht_in_in"],
        weight=b["wt"],
        position=b["pos"].str[0],
        first_season=b["from"] - 1,  # Basketball Reference names a season by the year in which it ends.
    )
    a, b = (file.assign(birth_year=pd.to_numeric(file["birth_date"].str[:4])) for file in (a, b))
    return people(a, b, "first_name last_name birth_date birth_year height weight position first_season")


def nfl():
    """NFL draft picks at Pro Football Reference, 2000 to 2015 (A), and at ESPN, 1967 to 2021 (B).

    The id is the year and the number of the pick. The two sites number ten picks of 2007 differently, so those are
    left out.

    A: seanjtaylor/learning-the-draft at 8c256ec3c648a570f85aeda6bb4cafd590f6371d: data/drafts.csv.
    B: JackLich10/nfl-draft-data at 5c4eaf64cc1b2582ee084fc3cc1c721f89640511: nfl_draft_prospects.csv.
    Terms: none stated. Both are third parties' copies from the two sites.
    """
    a = pd.read_csv(path("nfl/drafts.csv"))
    a["college"] = a["college"].str.replace(r" St\.$", " State", regex=True)
    names = {"draft_year": "year", "overall": "pick", "player_name": "player", "pos_abbr": "pos"}
    names |= {"school": "college", "team_abbr": "team"}
    b = pd.read_csv(path("nfl/nfl_draft_prospects.csv"), usecols=list(names)).rename(columns=names)
    files = []
    for file in (a, b.dropna(subset="pick")):
        file = file.join(first_last(file["player"])).assign(
            id=file["year"] * 1000 + file["pick"].astype(int),
            position=file["pos"].replace(NFL_POSITIONS),
            team=file["team"].replace(NFL_TEAMS),
        )
        files.append(file[~file["id"].between(2007_185, 2007_194)])
    return people(*files, "first_name last_name college position team year")


def fide():
    """Chess players in the World Chess Federation's rating lists of April 2001 (A) and April 2004 (B).

    anujdahiya24/FIDE at c7c0dd0e3649db554d206fb5dc9e913e065e0cd2: Step 1 - Download/Standard/APR01FRL.TXT and
    APR04FRL.TXT.
    Terms: FIDE's free downloads, in an MIT-licensed repository.
    """
    columns = ["id", "name", "title", "country", "rating", "born", "flag"]
    layouts = {
        "APR01": [(0, 11), (12, 45), (45, 51), (51, 54), (58, 65), (71, 81), (82, 85)],
        "APR04": [(0, 9), (10, 43), (43, 48), (48, 51), (52, 58), (64, 72), (73, 78)],
    }
    files = []
    for month, spans in layouts.items():
        file = pd.read_fwf(path(f"fide/{month}FRL.TXT"), colspecs=spans, names=columns, skiprows=1, encoding="latin-1")
        file = file.dropna(subset="name")
        born = file["born"].str.extract(r"^(\d\d)?[. ]*?(\d\d)?[. ]*(?:19)?(\d\d)$")
        file = file.join(last_first(file["name"])).assign(
            id=file["id"].astype(int),
            birth_date="19" + born[2] + "-" + born[1] + "-" + born[0],
            birth_year=1900 + pd.to_numeric(born[2]),
            sex=file["flag"].str.contains("w", na=False).map({True: "F", False: "M"}),
        )
        files.append(file)
    return people(*files, "first_name last_name birth_date birth_year sex country title rating")


def congress():
    """Former members of the US Congress from the @unitedstates project (A), and all members to 2021 from Voteview (B).

    Both draw on the Biographical Directory of Congress, whose id is the truth. State, party and chamber are those of
    the last term.

    A: unitedstates/congress-legislators at 61c9ce6a4b093e76e1244a53ada21d8d30981f42: legislators-historical.csv.
    B: voteview/member_photos at 687cf7a9212a445431ad7441d8bfd0b7bf297eff: config/database-raw.json.
    Terms: A is CC0. B's repository states none; Voteview is the work of Lewis, Poole, Rosenthal and others.
    """
    a = pd.read_csv(path("congress/legislators-historical.csv"))
    a = a.assign(birth_year=pd.to_numeric(a["birthday"].str[:4]), chamber=a["type"])
    b = pd.read_json(path("congress/database-raw.json")).sort_values("congress", ascending=False, kind="stable")
    b = b.join(last_first(b["bioname"])).assign(
        birth_year=b["born"],
        state=b["state_abbrev"],
        party=b["party_code"].map(PARTIES),
        chamber=b["chamber"].map({"House": "rep", "Senate": "sen"}),
    )
    a, b = (
        f.assign(id=f["bioguide_id"], first_name=f["first_name"].str.upper(), last_name=f["last_name"].str.upper())
        for f in (a, b.dropna(subset="chamber"))
    )
    return people(a, b, "first_name last_name birth_year state party chamber")


# Three field sets each: mainly names, no names, and mixed. The surveys have no names, and the Union Army files have
# too few other fields to link without them.
SOURCES = {
    "union_army": (
        union_army,
        [
            "first_name:name,middle_initial,last_name:name",
            "first_name:name,last_name:name,birth_year:number,birth_place",
            "first_name:name,middle_initial,birth_year:number,birth_place",
        ],
    ),
    "gss": (
        gss,
        [
            "birth_year,zodiac,sex,race,region",
            "birth_year,sex,race,region,region_at_16,school_years:number",
            "panel,birth_year,sex,region,siblings:number,children:number",
        ],
    ),
    "soep": (
        soep,
        [
            "birth_year,female,school_years,married,kids",
            "birth_year,female,school_years,married,kids,out_of_work,self_employed",
            "birth_year,female,school_years,married,out_of_work,self_employed,income:number",
        ],
    ),
    "nba": (
        nba,
        ["last_name:name,position", "birth_year,height:number,weight:number", "first_name:name,birth_year,position"],
    ),
    "nfl": (nfl, ["first_name:name,last_name:name", "college,position,team", "last_name:name,position"]),
    "fide": (
        fide,
        ["first_name:name,last_name:name", "birth_date:date,sex,country", "last_name:name,country,rating:number"],
    ),
    "congress": (
        congress,
        ["first_name:name,last_name:name", "birth_year,state,party,chamber", "last_name:name,state,party"],
    ),
}
