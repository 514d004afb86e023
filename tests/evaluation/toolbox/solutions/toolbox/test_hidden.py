from autograder.checks import check


@check("factorial", points=1)
def test_factorial_of_eleven(student):
    """It is right for another number."""
    want = 39916800
    assert student.factorial(11) == want, f"It should be {want}."
