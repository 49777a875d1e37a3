"""Chandler's evaluation: its 250 events, its comparison systems and its Table 3."""
