"""From a demonstration's before and after to the contract that every row must keep."""
