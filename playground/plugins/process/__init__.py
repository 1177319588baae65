"""Runs plug-in files in a child process, where code that never returns, or eats the memory, can be ended.

The window holds a stand-in for each algorithm. Whatever is not plain data, such as a model, stays in the child, and
the window gets a handle on which it can call methods.
"""
