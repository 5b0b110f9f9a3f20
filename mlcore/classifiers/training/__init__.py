"""The code that needs torch or gensim. Classifiers import it only inside the methods that train."""
