"""Wrapper induction: wrappers learnt from example values."""
