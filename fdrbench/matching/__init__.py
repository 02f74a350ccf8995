"""Record comparison and match models, shared by the built-in linkers and the estimator."""
