import pytest

from fdrbench.names.spanish import ABBREVIATIONS, clean_spanish


@pytest.mark.parametrize(
    "spellings",
    [
        ("Muñoz", "MUNOZ", " munos ", "Mu\u006e\u0303oz"),
        ("O'Farrill", "OFARRILL2", "O*Farill"),
        ("María Guadalupe", "Ma. Gpe.", "MA.GUADALUPE", "Mª Guadalupe", "Maria-Guadalupe"),
        ("de la Cruz", "Cruz", "Vda. de Cruz"),
        ("Hernández", "Hdez.", "Ernandes"),
        ("Vázquez", "Basques", "Vaskez"),
        ("Jiménez", "Giménez", "Ximénez"),
        ("Cecilia", "Sesilia"),
        ("Castillo", "Kastiyo"),
        ("Reyna", "Reina"),
        ("Raphael", "Rafael"),
        ("Aarón", "Aron"),
    ],
)
def test_spellings_of_one_name_become_one(spellings):
    (cleaned,) = set(map(clean_spanish, spellings))
    assert cleaned == clean_spanish(cleaned) != ""


@pytest.mark.parametrize(
    "names", [("Mario", "María"), ("Chávez", "Cávez"), ("Guerra", "Gerra"), ("Иван", "Пётр"), ("किरण", "करण")]
)
def test_other_names_stay_apart(names):
    assert len(set(map(clean_spanish, names)) - {""}) == 2


@pytest.mark.parametrize("text", ["", "x", "XXX", "N/A", "S/N", "R.N.", "Se ignora", "sin apellido", "999", "?", "-"])
def test_placeholders_become_empty(text):
    assert clean_spanish(text) == ""


@pytest.mark.parametrize("name", ["Na", "Null", "De", "Xu"])
def test_short_surnames_are_not_placeholders(name):
    assert clean_spanish(name)


def test_every_abbreviation_meets_its_name():
    assert all(clean_spanish(short) == clean_spanish(name) for short, name in ABBREVIATIONS.items())
