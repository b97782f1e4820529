stepThrough(data.scenes[0], 0);
