"""Paths to elements, and the weights of their marks."""

from wcproject.wrappers.learnt.paths import ElementPath


def test_marks_come_nearest_first_and_in_one_order_whatever_the_hash_seed():
    path = ElementPath("html[0]/div[1].#main/span[0].won.sale.price.big.red.item")
    assert list(path.weights) == ["big", "item", "price", "red", "sale", "won", "#main"]
