"""Labelled pairs of files about real people, kept apart for a final validation.

The loaders have the form of those in more_sources.py, and read from the same folder.
"""

import pandas as pd
from more_sources import first_last, last_first, path, people, read_rda


def fifa():
    """Footballers in EA Sports' video games FIFA 08 (A) and FIFA 13 (B), under EA's player id.

    Luke Benz copied 10,500 players of each game from FIFA Index. EA revises one database from game to game, so an
    error can be in both files.

    lbenz730/fifa_model at 2901373e446cc21671916ac0f25ca30716b626aa: stats/player_stats_2008.csv and
    player_stats_2013.csv.
    Terms: none stated. The files are a third party's copies of EA's data.
    """
    files = []
    for year in (2008, 2013):
        file = pd.read_csv(path(f"fifa/player_stats_{year}.csv"))
        file = file.join(first_last(file["name"])).assign(
            id=file["player_id"],
            birth_date=file["birthdate"],
            birth_year=pd.to_numeric(file["birthdate"].str[:4]),
            foot=file["preferred_foot"],
        )
        files.append(file)
    return people(*files, "first_name last_name birth_date birth_year nationality height weight foot")


def fec():
    """Candidates for US federal office in the Federal Election Commission's files of 2016 (A), and 2012 or 2020 (B).

    B has the row of 2020 for those who ran in both years. The id is the Commission's. Someone who runs for another
    office, or registers afresh, gets a new one, so ids that share a first name, surname and state are left out. Some
    pairs that count as false are still one person, under another spelling or state. The state is that of the address,
    or else of the seat.

    data/candidates.rda of three R packages, by Marium Tapal, Rana Gahwagy, Irene Ryan, Ben Baumer and others, each in
    a subfolder with the package's name:
    baumer-lab/fec12 at aa02bfc16e99d5434d483aa48460ed61704ff36c,
    cran/fec16 at 024345043d9fdd99ae8c9d471e864bdc925c7679 and
    baumer-lab/fec20 at de87e69c6ef6fe066c3f2ea647c3a286cbeeb4b2.
    Terms: CC0.
    """
    names = {
        "cand_id": "id",
        "cand_name": "name",
        "cand_pty_affiliation": "party",
        "cand_office": "office",
        "cand_city": "city",
        "cand_st": "state",
    }
    files = []
    for year in (20, 16, 12):
        file = read_rda(f"fec/fec{year}/candidates.rda", [*names, "cand_office_st"]).rename(columns=names)
        state = file["state"].fillna(file["cand_office_st"])
        files.append(file.join(last_first(file["name"])).assign(year=year, state=state))
    rows = pd.concat(files, ignore_index=True)
    shared = rows.groupby(["first_name", "last_name", "state"])["id"].transform("nunique") > 1
    rows = rows[~rows["id"].isin(rows.loc[shared, "id"])]
    return people(rows[rows["year"] == 16], rows[rows["year"] != 16], "first_name last_name party office city state")


def nls():
    """Working women in the US Bureau of Labor Statistics' National Longitudinal Survey, in 1985 (A) and 1988 (B).

    This is Stata's extract of the Young Women cohort, as Toomet and Henningsen's sampleSelection package has it. It
    gives each woman one birth year, race and schooling for all waves. The other fields are each wave's own.

    cran/sampleSelection at 09bbbd3fe76c4f9ceff186c527b6a79de59f9955: data/nlswork.rda.
    Terms: GPL-2 or later.
    """
    names = {
        "birth_yr": "birth_year",
        "race": "race",
        "grade": "school_years",
        "msp": "married",
        "south": "south",
        "not_smsa": "rural",
        "c_city": "central_city",
        "ind_code": "industry",
        "occ_code": "occupation",
        "hours": "hours",
    }
    rows = read_rda("nls/nlswork.rda", ["idcode", "year", *names]).rename(columns={"idcode": "id", **names})
    rows["birth_year"] += 1900
    return people(rows[rows["year"] == 85], rows[rows["year"] == 88], " ".join(names.values()))


# Three field sets each: mainly names, no names, and mixed. The survey has no names.
SOURCES = {
    "fifa": (
        fifa,
        ["first_name:name,last_name:name", "birth_date:date,nationality", "first_name:name,birth_year,nationality"],
    ),
    "fec": (fec, ["last_name:name,party,office", "city,state,party,office", "first_name:name,state,party"]),
    "nls": (
        nls,
        [
            "birth_year,race,school_years,south,industry,occupation",
            "birth_year,race,school_years,south,rural,central_city,married,industry",
            "birth_year,race,school_years,south,rural,married,industry,occupation,hours:number",
        ],
    ),
}
