"""The days that a query names, in English, Chinese or Portuguese."""
