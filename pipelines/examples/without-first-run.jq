# Drops the warm-up run. Records of other runs, and those of no run, pass.
select(.run != "Run1")
