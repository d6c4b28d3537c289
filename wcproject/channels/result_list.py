"""The former name of `wcproject.lists.result_list`."""

from wcproject.lists.result_list import Hints as Hints
