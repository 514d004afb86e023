"""Classes do the work, and figures are made without pyplot."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.lines import Line2D


class Verdict(StrEnum):
    CONVERGED = "converged"
    SLOW = "slow"
    DIVERGING = "diverging"


class Scaled(NamedTuple):
    X: np.ndarray
    mu: np.ndarray
    span: np.ndarray


@dataclass
class Problem:
    X: np.ndarray
    y: np.ndarray

    def cost(self, theta):
        return np.linalg.norm(self.X @ theta - self.y) ** 2 / (2 * len(self.y))

    def gradient(self, theta):
        return (self.X.T @ self.X @ theta - self.X.T @ self.y) / len(self.y)


def labelled(x_label, y_label):
    return Figure().add_subplot(xlabel=x_label, ylabel=y_label)


def plot_fit(x, y, theta, x_label, y_label):
    ax = labelled(x_label, y_label)
    ax.scatter(x, y)
    ends = np.array(ax.get_xlim())
    ax.add_line(Line2D(ends, theta[0] + theta[1] * ends))
    return ax.figure


def compute_gradient(X, y, theta):
    return Problem(X, y).gradient(theta)


def plot_contours(X, y, theta0_values, theta1_values):
    J = [[Problem(X, y).cost([a, b]) for a in theta0_values] for b in theta1_values]
    extent = [theta0_values[0], theta0_values[-1], theta1_values[0], theta1_values[-1]]
    ax = labelled("theta0", "theta1")
    ax.imshow(J, extent=extent, origin="lower", aspect="auto")
    ax.contour(J, extent=extent, colors="white")
    return ax.figure


def descend(X, y, theta, alpha, tolerance, max_iters):
    problem, path = Problem(X, y), [theta]
    for _ in range(max_iters):
        path.append(path[-1] - alpha * problem.gradient(path[-1]))
        if problem.cost(path[-2]) - problem.cost(path[-1]) < tolerance:
            break
    return tuple(path[-1]), tuple(map(problem.cost, path))


def plot_cost(cost_history):
    ax = labelled("step", "cost")
    ax.step(range(len(cost_history)), cost_history, where="post")
    return ax.figure


def judge_history(cost_history, tolerance):
    *_, before, last = cost_history
    if before - last >= tolerance:
        return Verdict.SLOW
    return Verdict.CONVERGED if last - before < tolerance else Verdict.DIVERGING


def scale_by_range(X):
    span = np.amax(X, 0) - np.amin(X, 0)
    return Scaled((X - np.average(X, 0)) / span, np.average(X, 0), span)
