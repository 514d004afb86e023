# %% [markdown]
# # Lists

# %%
import heapq
import itertools


# %%
def search(x, seq):
    """Where x belongs in the sorted seq, before any equal items."""
    ### BEGIN SOLUTION
    return sum(item < x for item in seq)
    ### END SOLUTION


# %%
def remove_extras(lst):
    """The first occurrence of each item, in order."""
    ### BEGIN SOLUTION
    return list(dict.fromkeys(lst))
    ### END SOLUTION


# %%
def top_k(lst, k):
    """The k largest numbers, in descending order."""
    ### BEGIN SOLUTION
    return heapq.nlargest(k, lst)
    ### END SOLUTION


# %%
def running_total(lst):
    """For each item, the sum up to and with it."""
    ### BEGIN SOLUTION
    return list(itertools.accumulate(lst))
    ### END SOLUTION


# %%
def second_largest(lst):
    """The second largest distinct value, or None if there is none."""
    ### BEGIN SOLUTION
    return max(set(lst) - {max(lst, default=0)}, default=None)
    ### END SOLUTION
