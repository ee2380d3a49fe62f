"""The loops as one would write them for CPython: loops.py loop|fibonacci N"""
import sys


def loop(turns):
    total = 0
    for i in range(turns):
        total = (total + i * i) % 1000003
    return total


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


print(globals()[sys.argv[1]](int(sys.argv[2])))
