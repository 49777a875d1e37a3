"""`deadpan detect --report`: a table's verdicts summed up in one self-contained page."""
