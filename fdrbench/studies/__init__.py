"""Many estimates from one study file: to compare linkers, to tune one, or to guard a pipeline."""
