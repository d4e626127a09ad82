"""The recipe for the shipped calibration. Read its files in this order.

`drawing` makes each simulated `case`, with the help of `confounds` and `generated`. `scoring` runs the engine's signals
on it. `fitting` fits the `fusion` of the signals, and then the networks, on the rows that `examples` makes. `hands`
fits a last correction. `validation` scores the whole recipe on pools that were left out.
"""
