"""FlexRL (Robach, van der Pas, van de Wiel and Hof, 2024)."""

from typing import ClassVar

import pydantic

from fdrbench.core.errors import InputError
from fdrbench.plugins.r import ROptions
from fdrbench_adapters.r import RPackageLinker


class FlexRlOptions(ROptions):
    iterations: pydantic.PositiveInt = 30
    burn_in: pydantic.PositiveInt = 15
    gibbs_iterations: pydantic.PositiveInt = 20
    gibbs_burn_in: pydantic.PositiveInt = 10
    min_probability: float = pydantic.Field(0.1, gt=0, le=1)


class FlexRl(RPackageLinker[FlexRlOptions]):
    """R's FlexRL: a model of recording errors, fitted by stochastic EM. Every field is compared exactly."""

    options_model = FlexRlOptions
    r_packages: ClassVar = {"FlexRL": "0.1"}

    def check_options(self) -> None:
        options = self.options
        if options.burn_in >= options.iterations or options.gibbs_burn_in >= options.gibbs_iterations:
            raise InputError("FlexRL needs more iterations than burn_in, and more gibbs_iterations than gibbs_burn_in.")
        if len(self.fields) < 2:
            raise InputError("FlexRL cannot link on one field; add another.")
