// Any skill can import this from "@skills/shared". A build takes in only what the skill uses.

export function greet(name: string): string {
  return `Hello, ${name}!`;
}
