"""The one intermediate form: types, layout, values, operations, folding and the builder."""
