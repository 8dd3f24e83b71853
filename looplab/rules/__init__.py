"""The /rules pages, made from each rule's own definition."""
