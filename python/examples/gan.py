"""A GAN that orbits its equilibrium, and that Lookahead stabilizes. See docs/guides/diagnose-a-run.md."""

import torch
from torch import nn
from torch.nn.functional import softplus

MEAN, DEVIATION = torch.tensor([1.0, -1.0]), 0.5  # of the data, one Gaussian in the plane
BATCH, PENALTY = 32, 0.01
TEST_NOISE = torch.randn(2000, 2, generator=torch.Generator().manual_seed(0))


class GAN:
    def __init__(self, seed, activation=nn.Tanh, lr=5e-4):
        torch.manual_seed(seed)
        self.G, self.D = (
            nn.Sequential(nn.Linear(2, 32), activation(), nn.Linear(32, 32), activation(), nn.Linear(32, outputs))
            for outputs in (2, 1)
        )
        self.optimizers = [torch.optim.Adam(net.parameters(), lr, (0.5, 0.999), fused=True) for net in (self.D, self.G)]

    def discriminator_loss(self, batch=BATCH):
        real = (MEAN + DEVIATION * torch.randn(batch, 2)).requires_grad_()
        scores = self.D(real)
        (slopes,) = torch.autograd.grad(scores.sum(), real, create_graph=True)
        fake = self.G(torch.randn(batch, 2))
        return softplus(-scores).mean() + softplus(self.D(fake)).mean() + PENALTY / 2 * slopes.square().sum(1).mean()

    def generator_loss(self, batch=BATCH):
        return softplus(-self.D(self.G(torch.randn(batch, 2)))).mean()

    def step(self):
        """Updates the discriminator, and then the generator."""
        for optimizer, loss in zip(self.optimizers, (self.discriminator_loss, self.generator_loss), strict=True):
            optimizer.zero_grad()
            loss().backward(inputs=optimizer.param_groups[0]["params"])
            optimizer.step()

    @torch.no_grad()
    def error(self):
        """The Fréchet distance from the data to a Gaussian with the mean and covariance of the generator's samples."""
        samples = self.G(TEST_NOISE)
        deviations = torch.linalg.eigvalsh(samples.T.cov()).clamp(min=0).sqrt()
        return torch.cat([samples.mean(0) - MEAN, deviations - DEVIATION]).norm().item()
