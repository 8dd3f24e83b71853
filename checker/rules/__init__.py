"""Each rule is explained in `<id>.yaml` and judged in one of these modules. Those named `_*` are shared."""
