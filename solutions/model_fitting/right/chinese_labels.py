"""Fonts and a style are set first, and the labels are in Chinese."""

import matplotlib

matplotlib.use("TkAgg")
plt.rcParams["font.sans-serif"] = ["SimHei"]
plt.rcParams["axes.unicode_minus"] = False
plt.style.use("ggplot")


def plot_fit(x, y, theta, x_label, y_label):
    with plt.style.context("seaborn-v0_8"):
        plt.plot(x, y, linestyle="", marker="^", label="训练数据")
        plt.plot(x, theta[0] + theta[1] * x, "--", label="预测")
        plt.xlabel(f"横轴：{x_label}", fontproperties="SimHei")
        plt.ylabel(f"纵轴：{y_label}", fontproperties="SimHei")
        plt.legend()
        plt.show()


def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for a in theta0_values] for b in theta1_values]
    plt.clabel(plt.contour(theta0_values, theta1_values, np.log(J), 10))
    plt.xlabel("截距")
    plt.ylabel("斜率")
    plt.title("代价函数的等高线")
    plt.show()


def plot_cost(cost_history):
    plt.plot(np.log10(cost_history))
    plt.xlabel("迭代次数")
    plt.ylabel("代价的对数")
    plt.show()
