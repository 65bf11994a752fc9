import numbers

tower = (numbers.Number, numbers.Complex, numbers.Real, numbers.Rational, numbers.Integral)
for value in (True, 1, 1.5, 1j, "1"):
    print([isinstance(value, level) for level in tower])
for level in tower:
    print(level, sorted(level.__abstractmethods__))
