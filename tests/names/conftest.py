import pytest

import fdrbench


@pytest.fixture(scope="package")
def registries():
    """Discharges and deaths with so few names that small files have namesakes."""
    return fdrbench.simulate("mexico", size_a=5000, size_b=2000, overlap=0.5, power=0.002)
