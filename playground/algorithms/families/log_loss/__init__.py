"""What logistic and softmax regression share. They differ in whether the first class is a baseline."""
