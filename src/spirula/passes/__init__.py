"""IR to IR: legalization and optimization. The pipeline enters through `schedule`."""
