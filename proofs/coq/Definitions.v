(** The words in which the claims are stated, beyond those of Coq's reals and of Coquelicot. *)

#[export] Set Warnings "-ambiguous-paths".
Require Export Bool Reals.
From Coquelicot Require Export Coquelicot.
#[global] Open Scope R_scope.

(** Comparisons of numbers that may be infinite, as in [(x < y)%ext]. *)
Declare Scope extended_scope.
Delimit Scope extended_scope with ext.
Infix "<" := Rbar_lt : extended_scope.
Infix "<=" := Rbar_le : extended_scope.

(** Comparisons of real numbers, as the conditions of a definition by cases. *)
Definition is_less (x y : R) : bool := if Rlt_dec x y then true else false.
Definition is_at_most (x y : R) : bool := if Rle_dec x y then true else false.
Infix "<?" := is_less (at level 70) : R_scope.
Infix "<=?" := is_at_most (at level 70) : R_scope.

(** An open interval. Either end may be infinite. *)
Record support := { inf : Rbar; sup : Rbar; nonempty : (inf < sup)%ext }.

Definition within_support (S : support) (x : R) : Prop := (inf S < x)%ext /\ (x < sup S)%ext.

(** The ends of an improper integral, each approached from within.
    [is_RInt_gen f (lower S) (at_point θ) y] says that the integral of f up to θ exists, and is y. *)
Definition lower (S : support) := within (within_support S) (Rbar_locally (inf S)).
Definition upper (S : support) := within (within_support S) (Rbar_locally (sup S)).

Definition integrable_on (S : support) (f : R -> R) : Prop :=
  exists y : R, is_RInt_gen f (lower S) (upper S) y.

Definition continuous_on (S : support) (f : R -> R) : Prop :=
  forall x, within_support S x -> continuous f x.

(** f is finite near x, and has the derivative y there. *)
Definition has_derivative (f : R -> Rbar) (x y : R) : Prop :=
  locally x (fun t => is_finite (f t)) /\ is_derive (fun t => real (f t)) x y.

(** f 0 + … + f (K − 1). *)
Fixpoint sum_below (K : nat) (f : nat -> R) : R :=
  match K with
  | O => 0
  | S n => sum_below n f + f n
  end.
