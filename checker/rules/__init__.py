"""Each rule is explained in `<id>.yaml` and judged in one of these modules. Names that start with `_` hold shared reasoning."""
