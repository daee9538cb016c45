"""Files, positions, names, diagnostics and limits: what every other package stands on."""
