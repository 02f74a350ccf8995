"""The data sets of the real suite: each labelled source, with several field sets and overlaps."""

import os
from functools import cache, partial

import real_data

import fdrbench
from accuracy.datasets import DataSet

#: The shares of the people in both files who stay in both. Where under half have a partner, they are thinned once.
ALL, SOME = (1, 1 / 2, 1 / 7), (1, 1 / 2)
_SHIW, _NAMES = ",".join(real_data.SHIW_FIELDS), "first_name:name,last_name:name"
_NLS, _SOEP = "birth_year,race,school_years,south", "birth_year,female,school_years,married"
_TRANSACTIONS = 12_000
#: The sources that the catalogue lacks, each of which is left out unless its folder is named.
_LOCAL = {"shiw": "FDRBENCH_DATA", "pseudopeople": "FDRBENCH_MORE_DATA"}

#: By source, its overlaps and then its field sets. The estimator was designed on these.
DESIGN = {
    "baseball": (
        ALL,
        _NAMES,
        "last_name:name,birth_year,birth_state",
        "birth_year,birth_month,birth_day,birth_state",
        "birth_year,birth_state,bats,throws,height:number,weight:number",
    ),
    "artists": (SOME, "last_name:name,nationality", "birth_year,death_year,nationality", "first_name:name,birth_year"),
    "dblp_acm": (ALL, "authors:name,year", "title:name"),
    "abt_buy": (SOME, "title:name", "title:name,brand:name"),
    "historical": (ALL, "first_name:name,surname:name,dob:name", "first_name:name,surname:name,gender,occupation"),
    "shiw": (SOME, _SHIW, f"{_SHIW},NASCREG,ACOM5,PAR,NCOMP,QUALP3"),
    "transactions": (ALL, "memo:name,transaction_date:date,amount:number"),
    "febrl": (ALL, "given_name:name,surname:name,state", "postcode,street_number,state"),
    "pseudopeople": (SOME, f"{_NAMES},sex", "last_name:name,year,sex,street_name:name"),
}
#: These chose the cross-fitting of the propensities, and some constants.
VALIDATION = {
    "union_army": (
        ALL,
        "first_name:name,middle_initial,last_name:name",
        f"{_NAMES},birth_year:number,birth_place",
        "first_name:name,middle_initial,birth_year:number,birth_place",
    ),
    "gss": (
        ALL,
        "birth_year,zodiac,sex,race,region",
        "birth_year,sex,race,region,region_at_16,school_years:number",
        "panel,birth_year,sex,region,siblings:number,children:number",
    ),
    "soep": (
        SOME,
        "birth_year,female,school_years,married,kids",
        f"{_SOEP},kids,out_of_work,self_employed",
        f"{_SOEP},out_of_work,self_employed,income:number",
    ),
    "nba": (
        ALL,
        "last_name:name,position",
        "birth_year,height:number,weight:number",
        "first_name:name,birth_year,position",
    ),
    "nfl": (ALL, _NAMES, "college,position,team", "last_name:name,position"),
    "fide": (ALL, _NAMES, "birth_date:date,sex,country", "last_name:name,country,rating:number"),
    "congress": (ALL, _NAMES, "birth_year,state,party,chamber", "last_name:name,state,party"),
}
#: No constant was fitted to these.
HELD_OUT = {
    "fifa": (SOME, _NAMES, "birth_date:date,nationality", "first_name:name,birth_year,nationality"),
    "fec": (SOME, "last_name:name,party,office", "city,state,party,office", "first_name:name,state,party"),
    "nls": (
        ALL,
        f"{_NLS},industry,occupation",
        f"{_NLS},rural,central_city,married,industry",
        f"{_NLS},rural,married,industry,occupation,hours:number",
    ),
}


@cache
def files_of(source):
    if source == "shiw":
        return [file.rename(columns={"ID": "id"}) for file in real_data.shiw()]
    if source == "pseudopeople":
        return real_data.pseudopeople()
    data = fdrbench.datasets.load(source)
    if source == "transactions":
        return [file[file["id"].isin(data.a["id"][:_TRANSACTIONS])] for file in (data.a, data.b)]
    return data.a, data.b


def _load(source, fields, kept, seed):
    return *real_data.thinned(*files_of(source), kept, seed), fields.split(","), "id"


REAL = [
    DataSet(f"{source}-{number}-{kept:.2f}", source, part, partial(_load, source, fields, kept, number))
    for part, sources in (("design", DESIGN), ("validation", VALIDATION), ("held-out", HELD_OUT))
    for source, (overlaps, *field_sets) in sources.items()
    if source not in _LOCAL or _LOCAL[source] in os.environ
    for number, fields in enumerate(field_sets)
    for kept in overlaps
]
