"""Spanish names, reduced to one spelling. `docs/names.md` gives each rule with an example."""

import re
from collections.abc import Callable
from typing import Literal

from fdrbench.matching.levels import fold

Language = Literal["any", "es"]

ABBREVIATIONS = {
    "ANT": "ANTONIO",
    "CONCEP": "CONCEPCION",
    "DGUEZ": "DOMINGUEZ",
    "FCA": "FRANCISCA",
    "FCO": "FRANCISCO",
    "FDEZ": "FERNANDEZ",
    "FDO": "FERNANDO",
    "FDZ": "FERNANDEZ",
    "GCIA": "GARCIA",
    "GLEZ": "GONZALEZ",
    "GMO": "GUILLERMO",
    "GLZ": "GONZALEZ",
    "GPE": "GUADALUPE",
    "GTZ": "GUTIERREZ",
    "GZZ": "GONZALEZ",
    "HDEZ": "HERNANDEZ",
    "HDZ": "HERNANDEZ",
    "JNEZ": "JIMENEZ",
    "MA": "MARIA",
    "MNEZ": "MARTINEZ",
    "MTEZ": "MARTINEZ",
    "MTZ": "MARTINEZ",
    "RDGZ": "RODRIGUEZ",
    "RDZ": "RODRIGUEZ",
    "RGUEZ": "RODRIGUEZ",
    "RMZ": "RAMIREZ",
    "SCHEZ": "SANCHEZ",
    "STA": "SANTA",
    "STGO": "SANTIAGO",
    "VZQZ": "VAZQUEZ",
}
_PARTICLES = {"DE", "DEL", "EL", "LA", "LAS", "LOS", "Y", "VDA", "VIUDA"}
_PLACEHOLDER = re.compile(
    r"[X ]*|[NRS] ?N|[NS] ?D|[NS] A|SE (IGNORA|DESCONOCE)|(DESCONOCID|IGNORAD|NINGUN|RECIEN NACID)[OA]"
    r"|SIN (NOMBRE|APELLIDO|DATO|INFORMACION)S?|NO (APLICA|TIENE|(ESPECIFICAD|IDENTIFICAD)[OA])"
)
_BREAKS = re.compile(r"[-./,;_]")
# All but letters and spaces. The ranges hold the marks of other scripts, which Python does not call letters.
_SIGNS = re.compile(r"[^\w\s\u0370-\u1fff\u3099\u309a]|\d")
# Applied in this order.
_SOUNDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"PH", "F"),
        (r"(?<!C)H", ""),
        (r"LL", "Y"),
        (r"Y(?![AEIOU])", "I"),
        (r"C(?=[EI])|Z", "S"),
        (r"QU(?=[EI])|Q|C(?!H)", "K"),
        (r"G(?=[EI])|\bX", "J"),
        (r"V", "B"),
        (r"([A-Z])\1+", r"\1"),
    )
]


def clean_spanish(name: str) -> str:
    """One spelling for the ways in which a Spanish name is written. It is empty for a placeholder.

    >>> clean_spanish("Ma. del Carmen"), clean_spanish("Vázquez") == clean_spanish("BASQUES"), clean_spanish("XX")
    ('MARIA KARMEN', True, '')
    """
    words = _SIGNS.sub("", _BREAKS.sub(" ", fold(name).upper().replace("Mª", "MA "))).split()
    if _PLACEHOLDER.fullmatch(" ".join(words)):
        return ""
    text = " ".join([ABBREVIATIONS.get(word, word) for word in words if word not in _PARTICLES] or words)
    for pattern, replacement in _SOUNDS:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


#: How the names of each language are spelt alike.
CLEANERS: dict[Language, Callable[[str], str]] = {"any": fold, "es": clean_spanish}
