"""The cost and the step have changed places.

The step goes across and the cost goes up. matplotlib takes the horizontal values first.
"""


def plot_cost(cost_history):
    plt.plot(cost_history, range(len(cost_history)))
    plt.xlabel("step")
    plt.ylabel("cost")
