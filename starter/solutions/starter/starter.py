# %% [markdown]
# # Measuring error
#
# How far off is a typical prediction? Take the size of each miss, and average.

# %%
import numpy as np


# %%
def mean_absolute_error(predicted, actual):
    """The mean of |predicted − actual|. Both are vectors of the same length, from one up."""
    ### BEGIN SOLUTION
    return np.mean(np.abs(predicted - actual))
    ### END SOLUTION


# %% tags=["demo"] needs=["mean_absolute_error"]
print(mean_absolute_error(np.array([20.0, 18, 25]), np.array([21.0, 17, 21])))

# %% [markdown]
# ## Quiz

# %%
quiz_answers = {"one_large_miss": "b"}
