"""The experiments of the SD-APRR paper: Tables 3 to 7 and Figure 2."""
