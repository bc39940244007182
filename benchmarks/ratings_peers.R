# Rscript ratings_peers.R lme4|glmmTMB|clmm RATINGS.csv SCORES.csv
# What a user of each package runs to get one score per item from participant, item, response.
arguments <- commandArgs(trailingOnly = TRUE)
ratings <- read.csv(arguments[2], colClasses = c(participant = "factor", item = "factor"))
model <- response ~ 1 + (1 | item) + (1 | participant)

effects <- switch(arguments[1],
  lme4 = lme4::ranef(lme4::lmer(model, ratings), condVar = FALSE)$item,
  glmmTMB = {
    # The beta distribution has no 0 or 1.
    n <- nrow(ratings)
    ratings$response <- (ratings$response * (n - 1) + 0.5) / n
    fit <- glmmTMB::glmmTMB(model, ratings, family = glmmTMB::beta_family())
    glmmTMB::ranef(fit, condVar = FALSE)$cond$item
  },
  clmm = {
    ratings$response <- ordered(ratings$response, c("no", "maybe", "yes"))
    ordinal::ranef(ordinal::clmm(model, data = ratings))$item
  }
)
write.csv(data.frame(item = rownames(effects), score = effects[[1]]), arguments[3], row.names = FALSE)
