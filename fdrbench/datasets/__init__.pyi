from .sources import LabelledFiles as LabelledFiles
from .sources import catalogue as catalogue
from .sources import load as load
