"""SD-APRR as its paper describes it, and the baselines that the paper compares it with."""
