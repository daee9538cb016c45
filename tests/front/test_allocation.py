"""Handing out bindings and locations."""

from spirula.front.bindings import Slots
from spirula.front.interfaces import Locations, location_count
from spirula.ir.annotations import FLAT, Annotations
from spirula.ir.module import Module
from spirula.ir.types import F32, F64, I32, Member, Struct, matrix, vector


def place(location, component=-1, qualifiers=0, index=-1):
    annotations = Annotations(qualifiers)
    annotations.location, annotations.component, annotations.index = location, component, index
    return annotations


def test_slots_fill_gaps_that_are_wide_enough():
    slots = Slots()
    slots.reserve(0, 1)
    slots.reserve(0, 4)
    assert [slots.take(0, 0, 2), slots.take(0), slots.take(0), slots.take(1)] == [2, 0, 5, 0]
    assert slots.take(0, 4) == 6


def test_location_counts():
    mixed = Struct("S", [Member("a", vector(F64, 3)), Member("b", matrix(F32, 3, 2))])
    assert location_count(Module().array(mixed, 2)) == 10


def test_components_share_a_location_but_not_each_other():
    side = Locations()
    assert side.claim(vector(F32, 2), place(3)) == ""
    assert side.claim(F32, place(3, 2)) == ""
    assert "already in use" in side.claim(vector(F32, 2), place(3, 2))
    assert "another type" in side.claim(I32, place(3, 3))
    assert "interpolation" in side.claim(F32, place(3, 3, FLAT))
    assert side.claim(vector(F32, 4), place(3, index=1)) == ""


def test_a_wide_vector_runs_into_the_next_location():
    side = Locations()
    assert side.claim(vector(F64, 3), place(40)) == ""
    assert "location 41" in side.claim(F64, place(41))
    assert side.claim(F64, place(41, 2)) == ""
    assert (side.first_free(40), side.first_free(41)) == (0, 42)
