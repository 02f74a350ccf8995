"""The data sets of the real suite: each labelled source, with several field sets and overlaps."""

from functools import cache, partial

import final_sources
import more_sources
import real_data

from accuracy.datasets import DataSet

#: The shares of the people in both files who stay in both.
ALL, SOME = (1, 1 / 2, 1 / 7), (1, 1 / 2)
_SHIW = ",".join(real_data.SHIW_FIELDS)


def _shiw():
    return [file.rename(columns={"ID": "id"}) for file in real_data.shiw()]


#: By source: its two files, its overlaps and its field sets. The estimator was designed on these.
DESIGNED_ON = {
    "baseball": (
        partial(real_data.two_files, "baseball"),
        ALL,
        [
            "first_name:name,last_name:name",
            "last_name:name,birth_year,birth_state",
            "birth_year,birth_month,birth_day,birth_state",
            "birth_year,birth_state,bats,throws,height:number,weight:number",
        ],
    ),
    "artists": (
        partial(real_data.two_files, "artists"),
        SOME,
        ["last_name:name,nationality", "birth_year,death_year,nationality", "first_name:name,birth_year"],
    ),
    "dblp_acm": (partial(real_data.two_files, "dblp_acm"), ALL, ["authors:name,year", "title:name"]),
    "abt_buy": (partial(real_data.two_files, "abt_buy"), SOME, ["title:name", "title:name,brand:name"]),
    "historical": (
        real_data.historical,
        ALL,
        # Its dates are often impossible, so they are compared as text.
        ["first_name:name,surname:name,dob:name", "first_name:name,surname:name,gender,occupation"],
    ),
    "shiw": (_shiw, SOME, [_SHIW, f"{_SHIW},NASCREG,ACOM5,PAR,NCOMP,QUALP3"]),
    "transactions": (real_data.transactions, ALL, ["memo:name,transaction_date:date,amount:number"]),
    "fake_1000": (real_data.fake_1000, SOME, ["first_name:name,surname:name,city"]),
    "febrl": (real_data.febrl, ALL, ["given_name:name,surname:name,state", "postcode,street_number,state"]),
    "pseudopeople": (
        real_data.pseudopeople,
        SOME,
        ["first_name:name,last_name:name,sex", "last_name:name,year,sex,street_name:name"],
    ),
}

#: These chose the cross-fitting of the propensities, and two constants.
VALIDATION = {
    name: (load, SOME if name == "soep" else ALL, field_sets)
    for name, (load, field_sets) in more_sources.SOURCES.items()
}
#: These played no part. Under half of the smaller file has a partner in two of them, so those are thinned only once.
HELD_OUT = {
    name: (load, ALL if name == "nls" else SOME, field_sets)
    for name, (load, field_sets) in final_sources.SOURCES.items()
}


@cache
def _files(source):
    return (DESIGNED_ON | VALIDATION | HELD_OUT)[source][0]()


def _load(source, fields, kept, seed):
    return *real_data.thinned(*_files(source), kept, seed), fields.split(","), "id"


REAL = [
    DataSet(f"{source}-{number}-{kept:.2f}", source, part, partial(_load, source, fields, kept, number))
    for part, sources in (("design", DESIGNED_ON), ("validation", VALIDATION), ("held-out", HELD_OUT))
    for source, (_, overlaps, field_sets) in sources.items()
    for number, fields in enumerate(field_sets)
    for kept in overlaps
]
