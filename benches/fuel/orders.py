import json
import re


def parse(line):
    region, quantity, price = re.split(r"\s*;\s*", line)
    return {"region": region.title(), "total": int(quantity) * float(price)}


def group(orders):
    regions = {}
    for order in orders:
        regions.setdefault(order["region"], []).append(order["total"])
    return regions


def median(totals):
    return sorted(totals)[len(totals) // 2]


def summarise(orders):
    return {region: median(totals) for region, totals in group(orders).items()}


def sample(count):
    for n in range(count):
        yield f"{('north', 'south', 'east')[n % 3]}; {n % 7 + 1}; {n * 37 % 500 / 4:.2f}"


def main():
    orders = [parse(line) for line in sample(2000)]
    print(json.dumps(summarise(orders)))


main()
