import copy
import random
from fractions import Fraction


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for seed in (0, 42, -7, 2**80, 1.5, -2.25, "text", b"bytes"):
    r = random.Random(seed)
    print(
        r.random(), r.randint(1, 100), r.randrange(10), r.randrange(5, 90, 7), r.randrange(50, 0, -3), r.getrandbits(70)
    )
    cards = list(range(12))
    r.shuffle(cards)
    print(cards, r.choice("abcdef"), r.randbytes(3), r.uniform(1, 2), r.triangular(0, 10, 2), r.triangular())
    print([r.sample(range(size), k)[-3:] for size, k in ((10, 3), (22, 3), (85, 6), (86, 6), (277, 22), (300, 22))])
    print(r.sample("ab", 4, counts=[3, 5]), r.choices("abc", k=4), r.choices("abc", [1, 2, Fraction(1, 2)], k=4))
    values = [
        r.gauss(),
        r.gauss(5, 2),
        r.normalvariate(1, 2),
        r.lognormvariate(0, 1),
        r.expovariate(2),
        r.paretovariate(3),
    ]
    values += [r.gammavariate(shape, 2) for shape in (0.4, 1, 7)]
    values += [r.betavariate(2, 3), r.vonmisesvariate(1, 4), r.vonmisesvariate(0, 0), r.weibullvariate(1, 2)]
    print([round(value, 10) for value in values])
    print([r.binomialvariate(n, p) for n, p in ((1, 0.5), (10, 0.2), (10, 0.9), (1000, 0.3), (5, 0), (5, 1))])

random.seed(3)
state = random.getstate()
first = random.random()
random.setstate(state)
print(first == random.random(), copy.deepcopy(r).random() == r.random(), 0 <= random.SystemRandom().random() < 1)
random.seed("old", version=1)
print(random.random(), random.Random)


class Fixed(random.Random):
    def random(self):
        return 0.25


print(Fixed().randrange(10), Fixed().uniform(0, 8))
attempt(
    lambda: random.randint(5, 1),
    lambda: random.randint(1.0, 5),
    lambda: random.randrange(0),
    lambda: random.randrange(1, 5, 0),
    lambda: random.randrange(1, 5, -1),
    lambda: random.choice([]),
    lambda: random.sample({1, 2}, 1),
    lambda: random.sample([1], 2),
    lambda: random.choices("ab", 2),
    lambda: random.choices("ab", [0, 0]),
    lambda: random.choices("ab", [1]),
    lambda: random.seed([1]),
    lambda: random.sample("ab", 1, counts=[0, 0]),
    lambda: random.missing,
)
