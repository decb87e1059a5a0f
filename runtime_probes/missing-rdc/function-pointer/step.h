using Step = int (*)(int);

Step chooseStep();
