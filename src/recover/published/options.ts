import type { OptionSchema, Values } from "../../options/schema.ts";

export const PUBLISHED_OPTIONS = {
  assume: {
    type: "choice",
    choices: ["orthogonal", "independent"],
    methods: ["landscape"],
    description: "what the weights are",
    placeholder: "weights",
    otherwise: "independent, if the activation has a Hermite term of order 2",
  },
  steps: {
    type: "integer",
    min: 1,
    methods: ["sgd"],
    description: "steps to take",
    otherwise: "20000, or 2000 with the full batch",
  },
  stepSize: {
    type: "number",
    min: 0,
    exclusive: true,
    methods: ["sgd"],
    description: "the step size, on half the mean squared error of the standardised response",
    otherwise: "to suit the width",
  },
  batchSize: {
    type: "integer",
    min: 0,
    methods: ["sgd"],
    description: "rows to a step, or 0 for all of them",
    otherwise: "32",
  },
  noise: {
    type: "number",
    min: 0,
    methods: ["sgd"],
    description: "standard deviation added to each parameter at each step",
  },
} as const satisfies OptionSchema;

export type PublishedOptions = Values<typeof PUBLISHED_OPTIONS>;
