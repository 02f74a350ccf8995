"""The accuracy suite: estimated against true FDR, over many data sets and linkers."""
